-- What is wrong with one photo's tally, and what to add to it.
create type tally_fault as (
  photo bigint,
  fault text,
  delta tally_delta
);
