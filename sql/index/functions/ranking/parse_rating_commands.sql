-- Unpacks change records. `rating` becomes the rating that counts, which a hidden photo does not have.
create or replace function parse_rating_commands(changes jsonb) returns rating_command[]
language plpgsql immutable as $$
begin
  return array(
    select (kind, (c ->> 1)::bigint, (c ->> 2)::bigint, (c -> 3)::boolean,
      case when not (c -> 3)::boolean then (c ->> 7)::integer end, (c ->> 10)::integer, (c ->> 8)::integer,
      case kind when 'restated' then 0 when 'corrected' then (c -> 9)::bigint else 1 end,
      case when kind <> 'rated' then c -> 6 end, case when kind <> 'rated' then nullif(c -> 11, 'null') end
    )::rating_command
    from (select c, c ->> 0 as kind from jsonb_array_elements(changes) c offset 0) records);
end $$;
