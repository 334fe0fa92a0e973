-- Casts, changes and (with a null score) removes votes. Of several by one voter on one photo, the last wins.
-- Returns an outcome for each vote, or null if all were added, and the deltas that the caller passes to retally.
-- The caller holds the write lock.
--
-- judge_votes has the rules. But nearly every vote is its voter's first, on a photo to which no rule applies, and one plain
-- insert stores those. A call with few votes spends most of its time starting plans, so that path keeps them few and small.
create or replace function store_votes(
  writable int4multirange, photo_ids bigint[], voters text[], scores integer[], times_ms bigint[], importing boolean,
  out outcomes text[], out deltas tally_delta[]
)
language plpgsql set plan_cache_mode = force_generic_plan as $$
declare
  moment constant timestamptz := clock_timestamp();
  now_ms constant bigint := epoch_ms(moment);
  shard record;
  r rules;
  rules_time timestamptz;
  ruled bigint[] := '{}';
  unvoted bigint[];
  new_rows tid[];
  signs integer[];
  delta tally_delta;
  accepted bigint := cardinality(photo_ids);
  ignored text;
begin
  -- The condition, which every tag meets, lets the plan use an index.
  select rules, exists (select from contests where tag >= '') as has_contests into shard from rules;
  r := shard.rules;
  ignored := assert_on_scale(scores, r);
  rules_time := greatest(moment, r.told_time);

  -- 1. Find the photos that need a look at the rules.
  if shard.has_contests then ruled := ruled_photos(photo_ids, voters, rules_time); end if;
  if r.settings @> '{"votes.self": false}' and not importing then
    ruled := ruled || array(select id from photos where id = any (photo_ids) and (user_name in (select unnest(voters))) is true);
  end if;

  -- 2. Insert the plain votes. The lock keeps other writers out, so a look does the job of ON CONFLICT, for less.
  if importing then unvoted := unvoted_photos(photo_ids, voters); end if;
  with added as (
    insert into votes (photo, voter, score, at_ms, imported)
    select distinct on (photo, voter collate "C") photo, voter collate "C", score, coalesce(at_ms, now_ms), importing
    from (select unnest(photo_ids), unnest(voters), unnest(scores), unnest(times_ms)) a (photo, voter, score, at_ms)
    -- IS TRUE keeps this from becoming a join: each photo is read once, in order, into a hash table.
    where score is not null and (photo in (
      select id from photos
      where id = any (photo_ids) and slot_of(id) <@ writable and id <> all (ruled) and (importing or not hidden)
    )) is true and (importing and photo in (select unnest(unvoted))
      or not exists (select from votes v where v.photo = a.photo and v.voter = a.voter offset 0))
    returning ctid
  )
  select array(select ctid from added) into new_rows;

  -- 3. Judge the others.
  if cardinality(new_rows) < cardinality(photo_ids) then
    if ruled <> '{}' then
      perform keep_standings(array(
        select photo from unnest(photo_ids, scores) a (photo, score) where score is null and slot_of(photo) <@ writable),
        rules_time);
    end if;
    select * into outcomes, photo_ids, scores, signs
    from judge_votes(writable, photo_ids, voters, scores, times_ms, importing, moment, rules_time, ruled, new_rows);
    accepted := cardinality(array_positions(signs, 1));
  end if;
  if accepted > 0 then ignored := nextval('votes_cast'); end if;
  if accepted > 1 then ignored := setval('votes_cast', currval('votes_cast') - 1 + accepted); end if;

  -- 4. Sum them up for each photo. One new vote needs no sums, and so is spared the start of their plan.
  if outcomes is null and cardinality(photo_ids) = 1 then
    delta := no_delta(photo_ids[1]);
    delta.score_sum := scores[1];
    delta.votes := 1;
    delta.stars[star_of(scores[1], r.first_star, r.star_count)] := 1;
    deltas := array[delta];
  else
    deltas := array(select s.delta from sum_scores(photo_ids, scores, signs, r.first_star, r.star_count) s);
  end if;
end $$;
