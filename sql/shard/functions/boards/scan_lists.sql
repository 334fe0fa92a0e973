-- scan_list for many requests, given as [{ slots, tag, list, after, skip, take }].
-- Returns the sort keys of each in order, or null for one whose slots this shard does not own.
create or replace function scan_lists(requests jsonb) returns json
language plpgsql stable set plan_cache_mode = force_generic_plan as $$
begin
  return (
    select json_agg(case when a.slots <@ (select range_agg(o.slots) from owned_slots o)
      then scan_list(a.slots, a.tag, a.list, a.after, a.skip, a.take) end)
    from jsonb_to_recordset(requests)
      as a (slots int4multirange, tag text, list text, after bigint[], skip bigint, take integer));
end $$;
