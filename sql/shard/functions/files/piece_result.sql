-- The result of one piece of an import: { heldMs, outcomes }. `locked_at` is when it got the write lock, so
-- that the caller can size its next piece whatever the distance between them. Null outcomes are all 'added'.
create or replace function piece_result(locked_at timestamptz, outcomes text[]) returns json
language sql as $$
  select json_build_object('heldMs', 1000 * extract(epoch from clock_timestamp() - locked_at), 'outcomes', outcomes)
$$;
