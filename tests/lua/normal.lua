-- A draw from the standard normal distribution, by math.random, so that a spec's seed fixes it.

return function()
  return math.sqrt(-2 * math.log(1 - math.random())) * math.cos(2 * math.pi * math.random())
end
