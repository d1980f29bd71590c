# A small dungeon to make your own. `udom check` it after each edit, then `udom play` or `udom probe`.

game: delve

rooms:
  porch:
    entrance: true
    doors: [hall, well]
  hall:
    treasure: 1
    doors:
      - to: den
        key: iron key
        one_way: false
      - to: crypt
        secret: {force: -2, focus: 1}
        obstacle: {harm: 1}
  well:
    obstacle:
      harm: 2
      force: -2
      focus: 0
      flow: 1
    treasure: 2
    gives: iron key
    feat: true
    items: []
    effects:
  crypt:
    trap: {harm: 2}
    encounters:
      chance: 1/2
      table: {rats: 1}
    treasure: 3
  den:
    monster: ice troll
    treasure: 6
    goal: true

monsters:
  ice troll:
    power: 2
    toughness: 5
    force: -1
    focus: 2
    flow: 0
    pouches: 0
    avoidable: false
    effects:
  rats: {power: 1, toughness: 2}

encounters:
  chance: 1/3
  table: {rats: 1}
