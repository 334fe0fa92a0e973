-- Marks an outbox row or a feed batch, so that a position reused after a restore is told from the original.
-- It has 52 bits, to be exact as a JavaScript number.
create or replace function random_token() returns bigint
language sql volatile as $$
  select (random() * 2 ^ 52)::bigint
$$;
