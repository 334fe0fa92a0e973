-- Creates photos, each with the next serial number of its slot, or with a `serial` that the caller has reserved
-- and found free. A user and key that exist already, or come earlier in the batch, give that photo instead.
-- The next number is also above `usedSerial`, which the caller knows to be taken (see cluster/photos/used-serials.ts).
-- The caller holds the write lock, and puts `changes` in the outbox.
create or replace function create_photos(
  writable int4multirange, new_photos jsonb, out changes json, out size integer, out outcomes text[], out ids bigint[]
)
language plpgsql set plan_cache_mode = force_generic_plan as $$
declare
  moment constant timestamptz := clock_timestamp();
  rules_time constant timestamptz := contest_time(moment);
  any_contest constant boolean := exists (select from contests);
begin
  perform assert_on_scale(array(select (a ->> 'baseRating')::integer from jsonb_array_elements(new_photos) a), r)
  from rules r;
  with judged as materialized (
    select a.*, p.id as old_id,
      case
        when not a.slot <@ writable then 'wrong_shard'
        when p.id is not null then 'unchanged'
        else coalesce((select * from broken_entry_rule(a.user_name, a.tags, '{}', rules_time) where any_contest), 'added')
      end as outcome
    from rows from (jsonb_to_recordset(new_photos) as (
      slot integer, "user" text, key text, title text, url text, meta jsonb, tags text[], hidden boolean,
      "addedMs" bigint, "baseRating" integer, "baseVotes" integer, serial integer, "usedSerial" integer
    )) with ordinality
      a (slot, user_name, key, title, url, meta, tags, hidden, added_ms, base_rating, base_votes, given_serial,
        used_serial, n)
    left join lateral (select id from photos where key = a.key and user_name = a.user_name offset 0) p on true
  ),
  paired as (
    select *, outcome = 'added' and (key is null or n = min(n) over twins) as creates,
      case when key is null then n else min(n) over twins end as creator
    from judged window twins as (partition by user_name collate "C", key collate "C", outcome)
  ),
  numbered as materialized (
    select *, coalesce(given_serial,
      greatest(0, (select s.last_serial from serials s where s.slot = p.slot), max(used_serial) over (partition by slot))
      + row_number() over (partition by slot order by given_serial nulls first, n))::integer as serial
    from paired p where creates
  ),
  counted as (
    insert into serials as s select slot, max(serial), count(*) from numbered group by slot
    on conflict (slot) do update set last_serial = greatest(s.last_serial, excluded.last_serial), photos = s.photos + excluded.photos
  ),
  created as materialized (
    select a.n, photo_id(a.slot, a.serial) as id, coalesce(a.added_ms, epoch_ms(moment)) as added_ms,
      coalesce(a.hidden, false) as hidden, a.user_name, a.key, coalesce(a.tags, '{}') as tags, a.title, a.url, a.meta,
      a.base_rating, b.votes, b.score_sum, rating_from(b.score_sum, b.votes, r.prior_rating, r.prior_votes) as rating
    from numbered a, rules r,
      lateral (values (coalesce(a.base_votes, 0), coalesce(a.base_rating::bigint * a.base_votes, 0))) b (votes, score_sum)
  ),
  stored as (
    insert into photos (id, added_ms, hidden, user_name, key, tags, title, url, meta)
    select id, added_ms, hidden, user_name, key, tags, title, url, coalesce(meta, '{}') from created
  ),
  tallied as (
    insert into tallies (photo, added_ms, hidden, score_sum, votes, base_votes, base_rating, rating)
    select id, added_ms, hidden, score_sum, votes, votes, base_rating, rating from created
  ),
  -- Hands each creator's id to its twins with a sort, where a join would be quadratic under this plan.
  answered as (
    select n, outcome, coalesce(old_id, max(id) over (partition by creator)) as id
    from (
      select n, creator, old_id, null::bigint as id,
        case when outcome = 'added' and not creates then 'unchanged' else outcome end as outcome
      from paired where not creates
      union all select n, n, null, id, 'added' from created
    ) both_kinds
  )
  select a.outcomes, a.ids, c.changes, c.size into outcomes, ids, changes, size
  from (select array_agg(outcome order by n) as outcomes, array_agg(id order by n) as ids from answered) a,
    (select count(*) as size, json_agg(change_record(
      'added', id, added_ms, hidden, user_name, key, tags, rating, null, votes, null, '{}', score_sum) order by n) as changes
    from created) c;
end $$;
