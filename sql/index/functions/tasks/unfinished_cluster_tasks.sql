-- The cluster's own tasks of one kind that are pending or running, however many of other kinds there are.
create or replace function unfinished_cluster_tasks(kind text) returns json
language plpgsql stable as $$
begin
  return (
    select coalesce(json_agg(task_json(t) order by t.id), '[]') from tasks t
    where t.queue = 'rankshard' and t.finished_at is null and t.id <> 0 and t.status <= 'running'
      and t.content ->> 'kind' = kind);
end $$;
