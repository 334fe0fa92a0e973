-- Gives photo ARGV[1] the score ARGV[2] on every board in KEYS. Returns one plus the number of scores on the
-- first board up to ARGV[3].
for _, board in ipairs(KEYS) do redis.call('ZADD', board, ARGV[2], ARGV[1]) end
return redis.call('ZCOUNT', KEYS[1], '-inf', ARGV[3]) + 1
