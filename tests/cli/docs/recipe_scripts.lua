-- The shell scripts of a CI recipe in the manual: its block scalars, in order.

return function(page, file_name)
  local manual <close> = assert(io.open(page))
  local recipe =
    manual:read("a"):match("```yaml\n# " .. file_name:gsub("%p", "%%%0") .. "\n(.-)```")
  local scripts, margin = {}, nil
  for line in recipe:gmatch "(.-)\n" do
    if margin and #line:match "^ *" > margin then
      scripts[#scripts] = scripts[#scripts] .. line .. "\n"
    else
      margin = line:find " |$" and #line:match "^ *"
      scripts[#scripts + 1] = margin and "" or nil
    end
  end
  return scripts
end
