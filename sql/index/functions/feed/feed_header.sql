-- What a follower needs to know of a batch, beside its body.
create or replace function feed_header(
  batch bigint, token bigint, previous_token bigint, last_position bigint, kind text, source integer,
  source_position bigint
) returns json
language sql stable as $$
  select json_build_object('batch', batch, 'token', token, 'previousToken', previous_token,
    'lastPosition', last_position, 'kind', kind, 'source', source, 'sourcePosition', source_position)
$$;
