-- Weapon ladder: every second kill brings the next weapon, and a kill with the last one wins.

name = "Weapon ladder"
teams = false

-- Nobody should be left with an empty gun.
weapons = { pistol = { reserve = 240 }, smg = { reserve = 600 }, rifle = { reserve = 600 }, scoped = { reserve = 100 } }

local LADDER = { "smg", "smg", "rifle", "rifle", "scoped", "scoped", "pistol", "pistol", "knife" }
local RESPAWN_TIME = 2

local rungs

function arm(id)
  disarm(id)
  give(id, "knife")
  give(id, LADDER[rungs[id]])
end

function climb(id)
  local before = LADDER[rungs[id]]
  score(id, 1)
  if rungs[id] == #LADDER then
    end_match(id)
    return
  end
  rungs[id] = rungs[id] + 1
  if LADDER[rungs[id]] ~= before then arm(id) end
end

function update(game, events)
  for _, event in ipairs(events) do
    if event.kind == "start" then
      rungs = {}
      announce("CLIMB TO THE KNIFE", 3)
      for _, player in ipairs(game.players) do
        rungs[player.id] = 1
        spawn(player.id)
        arm(player.id)
      end
      return
    elseif event.kind == "kill" and event.killer then
      climb(event.killer)
    end
  end
  for _, player in ipairs(game.players) do
    if player.dead_for > RESPAWN_TIME then
      spawn(player.id)
      arm(player.id)
    end
  end
end
