-- 'ok' if a reader can go on from its checkpoint, and otherwise why not: 'rewound' or 'trimmed'.
create or replace function reader_state(reader readers) returns text
language plpgsql stable set plan_cache_mode = force_generic_plan as $$
begin
  return case
    when reader.rewound
      or reader.batch > (select batch from feed_head())
      or reader.token <> (select token from feed where batch = reader.batch) then 'rewound'
    when reader.position < trimmed_through() then 'trimmed'
    else 'ok'
  end;
end $$;
