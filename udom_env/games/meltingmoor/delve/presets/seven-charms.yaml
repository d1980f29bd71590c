# Hard: a narrow build. Three of seven charms can be carried, and the right three pay nothing.
game: delve
format: 1
party: {morale: 9}
trips: 1
maneuver: {min_power: 1, max_rise: 1}
monsters:
  rats: {power: 1, toughness: 3}
  wight: {power: 5, toughness: 2}
  salamander: {power: 5, toughness: 2}
  gorgon: {power: 5, toughness: 2}
rooms:
  armoury: {entrance: true, doors: [cellar, crypt]}
  cellar: {monster: rats, treasure: 3}
  crypt: {monster: wight, doors: [furnace]}
  furnace: {monster: salamander, doors: [throne]}
  throne: {monster: gorgon, treasure: 24}
house_rules:
  counters:
    hands: {start: 3, max: 3}
    salt: {max: 1}
    cloak: {max: 1}
    mirror: {max: 1}
    purse: {max: 1}
    cup: {max: 1}
    ring: {max: 1}
    crown: {max: 1}
  actions:
    take salt: {while: choosing, if: hands and not salt, do: [hands -= 1, salt = 1]}
    take cloak: {while: choosing, if: hands and not cloak, do: [hands -= 1, cloak = 1]}
    take mirror: {while: choosing, if: hands and not mirror, do: [hands -= 1, mirror = 1]}
    take purse: {while: choosing, if: hands and not purse, do: [hands -= 1, purse = 1, pouches += 2]}
    take cup: {while: choosing, if: hands and not cup, do: [hands -= 1, cup = 1, pouches += 2]}
    take ring: {while: choosing, if: hands and not ring, do: [hands -= 1, ring = 1, pouches += 1]}
    take crown: {while: choosing, if: hands and not crown, do: [hands -= 1, crown = 1, pouches += 3]}
  triggers:
    - {when: fight starts, do: hands = 0}
    - {when: fight starts, monster: wight, if: salt, do: power = 1}
    - {when: fight starts, monster: salamander, if: cloak, do: power = 1}
    - {when: fight starts, monster: gorgon, if: mirror, do: power = 1}
