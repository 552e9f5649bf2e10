-- Team elimination: a round ends when one team is dead, and five rounds win the match.
-- docs/breach.md explains every name. A mod starts with these tables, and need only list what it changes.

name = "Team elimination"
teams = true

-- Times are in seconds, angles in degrees, `range` in metres and `speed` in map units a second.
weapons = {
  knife = { damage = 55, piercing = 0.9, range = 1.7, delay = 0.45, automatic = true, speed = 260 },
  pistol = {
    damage = 27, piercing = 0.6, range = 60, delay = 0.15, magazine = 12, reserve = 48, reload = 1.7,
    spread = 0.35, moving_spread = 1.3, speed = 250,
    recoil_up = { 1.2, 1.4 }, recoil_right = { 0.1, -0.25, 0.2 },
  },
  smg = {
    damage = 21, piercing = 0.62, range = 45, delay = 0.07, automatic = true, magazine = 30, reserve = 120, reload = 2.1,
    spread = 0.7, moving_spread = 1.0, speed = 245,
    recoil_up = { 0.4, 0.5, 0.6, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1 },
    recoil_right = { 0, -0.1, -0.2, -0.2, 0.1, 0.3, 0.4, 0.3, -0.1, -0.3, -0.2 },
  },
  rifle = {
    damage = 33, piercing = 0.78, range = 160, delay = 0.1, automatic = true, magazine = 30, reserve = 90, reload = 2.4,
    spread = 0.2, moving_spread = 3.6, speed = 225,
    recoil_up = { 0.7, 0.9, 1.1, 1.1, 1.0, 0.8, 0.5, 0.3, 0.15 },
    recoil_right = { 0, 0.1, 0.1, 0.3, 0.4, -0.3, -0.6, -0.7, -0.5, -0.1, 0.5, 0.6, 0.2 },
  },
  scoped = {
    damage = 108, piercing = 0.97, range = 900, delay = 1.3, magazine = 5, reserve = 20, reload = 2.9,
    spread = 0.03, moving_spread = 6, zoom = 3.5, speed = 205,
    recoil_up = { 2.8 },
  },
  grenade = { damage = 125, piercing = 0.7, range = 8, delay = 0.6, fuse = 1.7, magazine = 1, speed = 245 },
}

skills = {
  easy = { reaction = 0.85, aim_error = 7.5, turn_speed = 170, field_of_view = 100, recoil_control = 0.2, head_share = 0, tactics = 0.2 },
  normal = { reaction = 0.5, aim_error = 4.5, turn_speed = 300, field_of_view = 115, recoil_control = 0.6, head_share = 0.1, tactics = 0.6 },
  hard = { reaction = 0.25, aim_error = 2.2, turn_speed = 520, field_of_view = 130, recoil_control = 0.9, head_share = 0.4, tactics = 1 },
}

local WINS_NEEDED = 5
local FREEZE_TIME = 3
local ROUND_TIME = 100
local RESULT_TIME = 4
local TEAM_NAMES = { "COBALT", "RUST" }

local phase
local round
local wins

function arm(player)
  disarm(player.id)
  give(player.id, "knife")
  give(player.id, "grenade")
  give(player.id, "pistol")
  give(player.id, player.choice)
end

function start_round(game)
  phase = "freeze"
  round = round + 1
  reset_map()
  for _, player in ipairs(game.players) do
    spawn(player.id)
    armour(player.id, 100)
    arm(player)
  end
  freeze(true)
  clock(FREEZE_TIME)
  announce("ROUND " .. round, FREEZE_TIME)
end

-- The team with more players alive wins. That covers both a wipe-out and the end of the time.
function judge(game, is_time_up)
  local alive = { 0, 0 }
  for _, player in ipairs(game.players) do
    if player.alive then alive[player.team] = alive[player.team] + 1 end
  end
  if alive[1] > 0 and alive[2] > 0 and not is_time_up then return end

  phase = "result"
  clock(RESULT_TIME)
  if alive[1] == alive[2] then
    end_round()
    announce("DRAW", RESULT_TIME)
  else
    local winner = alive[1] > alive[2] and 1 or 2
    wins[winner] = wins[winner] + 1
    end_round(winner)
    announce(TEAM_NAMES[winner] .. " WINS THE ROUND", RESULT_TIME)
  end
end

function on_time(game)
  if phase == "freeze" then
    phase = "fight"
    freeze(false)
    clock(ROUND_TIME)
  elseif phase == "fight" then
    judge(game, true)
  elseif math.max(wins[1], wins[2]) < WINS_NEEDED then
    start_round(game)
  else
    end_match(wins[1] > wins[2] and 1 or 2)
  end
end

function update(game, events)
  for _, event in ipairs(events) do
    if event.kind == "start" then
      round = 0
      wins = { 0, 0 }
      start_round(game)
    elseif event.kind == "kill" then
      if event.killer then score(event.killer, 1) end
      if phase == "fight" then judge(game, false) end
    elseif event.kind == "choice" and phase == "freeze" then
      arm(game.players[event.player])
    elseif event.kind == "time" then
      on_time(game)
    end
  end
end
