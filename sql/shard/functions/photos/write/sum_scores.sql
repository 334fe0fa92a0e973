-- What some scores add to each photo's tally, in the order of the photos. A sign of -1 takes its score back, and none is 1.
create or replace function sum_scores(
  photo_ids bigint[], scores integer[], signs integer[], first_star integer, star_count integer
) returns table (delta tally_delta, photo bigint)
language sql immutable as $$
  select (photo, sum(score * sign), sum(sign), array_replace(array[
    sum(sign) filter (where star = 1), sum(sign) filter (where star = 2), sum(sign) filter (where star = 3),
    sum(sign) filter (where star = 4), sum(sign) filter (where star = 5), sum(sign) filter (where star = 6),
    sum(sign) filter (where star = 7), sum(sign) filter (where star = 8), sum(sign) filter (where star = 9),
    sum(sign) filter (where star = 10), sum(sign) filter (where star = 11)], null, 0)::integer[])::tally_delta, photo
  from (
    select photo, score, star_of(score, first_star, star_count) as star, coalesce(sign, 1) as sign
    from (select unnest(photo_ids), unnest(scores), unnest(signs)) t (photo, score, sign) offset 0
  ) terms
  group by photo order by photo
$$;
