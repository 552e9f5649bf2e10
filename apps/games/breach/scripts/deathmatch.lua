-- Deathmatch: each for themselves, and the dead come back. The first to 20 wins, or the leader after five minutes.

name = "Deathmatch"
teams = false

local SCORE_NEEDED = 20
local MATCH_TIME = 300
local RESPAWN_TIME = 2.5

function enter(player)
  spawn(player.id)
  armour(player.id, 50)
  give(player.id, "knife")
  give(player.id, "grenade")
  give(player.id, "pistol")
  give(player.id, player.choice)
end

function update(game, events)
  local is_time_up = false
  for _, event in ipairs(events) do
    if event.kind == "start" then
      clock(MATCH_TIME)
      announce("FIRST TO " .. SCORE_NEEDED, 3)
      for _, player in ipairs(game.players) do enter(player) end
      return
    elseif event.kind == "kill" and event.killer then
      score(event.killer, 1)
    elseif event.kind == "kill" then
      score(event.victim, -1)
    elseif event.kind == "time" then
      is_time_up = true
    end
  end

  local leader = game.players[1]
  for _, player in ipairs(game.players) do
    if player.score > leader.score then leader = player end
    if player.dead_for > RESPAWN_TIME then enter(player) end
  end
  if is_time_up or leader.score >= SCORE_NEEDED then end_match(leader.id) end
end
