-- Keeps the tag directory: counts each command's photo out of its old tags, and into its new ones.
create or replace function count_tags(commands rating_command[]) returns void
language plpgsql set plan_cache_mode = force_generic_plan as $$
begin
  merge into tags t
  using (
    select tag collate "C", sum(d.photos) as photos
    from unnest(commands) c,
      lateral (values (c.tags, c.weight), (c.old_tags, -c.weight)) d (tags, photos),
      jsonb_array_elements_text(d.tags) tag
    where c.old_tags is not null
    group by 1 having sum(d.photos) <> 0
  ) d on t.tag = d.tag
  when matched and t.photos + d.photos = 0 then delete
  when matched then update set photos = t.photos + d.photos
  when not matched then insert values (d.tag, d.photos);
end $$;
