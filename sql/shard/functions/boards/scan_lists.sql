-- scan_list for many requests, given as [{ slots, tag, list, after, skip, take, back }]. With `back`, a request also
-- gets that many keys before `after`. Returns the sort keys of each, or null for one whose slots are not owned here.
create or replace function scan_lists(requests jsonb) returns json
language plpgsql stable set plan_cache_mode = force_generic_plan as $$
begin
  return (
    select json_agg(case when a.slots <@ (select range_agg(o.slots) from owned_slots o)
      then scan_list(a.slots, a.tag, a.list, a.after, a.skip, a.take)
        || case when a.back > 0 then scan_list(a.slots, a.tag, 'top-backward', a.after, 0, a.back) end end)
    from jsonb_to_recordset(requests)
      as a (slots int4multirange, tag text, list text, after bigint[], skip bigint, take integer, back integer));
end $$;
