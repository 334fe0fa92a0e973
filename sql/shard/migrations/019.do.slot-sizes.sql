-- How many photos each slot has, hidden ones too, so that a shard's size needs no scan. Entries do not count.
alter table serials add photos integer not null default 0;
update serials s set photos = counted.photos
from (select id >> 32 as slot, count(*) as photos from photos where id & 2147483648 = 0 group by 1) counted
where s.slot = counted.slot;
