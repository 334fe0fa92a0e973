-- Up to ARGV[1] photos of board KEYS[1]: 'offset' N, 'around' PHOTO, or 'after' PHOTO SCORE.
-- Returns the page's offset, its first photo's rank, its last photo's score, and the photos, all in one text.
local board, limit, from = KEYS[1], tonumber(ARGV[1]), ARGV[2]
local offset
if from == 'offset' then
  offset = tonumber(ARGV[3])
elseif from == 'around' then
  local middle = redis.call('ZRANK', board, ARGV[3])
  if not middle then return '' end
  offset = math.max(0, math.min(middle - math.floor(limit / 2), redis.call('ZCARD', board) - limit))
else
  offset = redis.call('ZCOUNT', board, '-inf', '(' .. ARGV[4])
  for _, photo in ipairs(redis.call('ZRANGE', board, ARGV[4], ARGV[4], 'BYSCORE')) do
    if photo <= ARGV[3] then offset = offset + 1 end
  end
end

local photos = redis.call('ZRANGE', board, offset, offset + limit - 1)
if #photos == 0 then return '' end
local scores = redis.call('ZMSCORE', board, photos[1], photos[#photos])
local rank = redis.call('ZCOUNT', board, '-inf', math.floor(scores[1] / 2 ^ 32) * 2 ^ 32 - 1) + 1
return table.concat({ offset, rank, scores[2], unpack(photos) }, ' ')
