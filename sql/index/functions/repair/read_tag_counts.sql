-- { progress, counts }: the next `take` [tag, photos] of the directory, and the point at which they are exact.
create or replace function read_tag_counts(after text, take integer) returns json
language plpgsql stable as $$
begin
  return json_build_object('progress', read_progress(), 'counts',
    array(select json_build_array(tag, photos) from tags where tag > after order by tag limit take));
end $$;
