# Sword and shield against a halberd that falls hardest on every third blow.
game: duel
hero:
  build: soldier
  ranks: {sword and shield: 5}
  abilities: [block, shield bash, riposte]
foe: headsman
foes:
  headsman:
    hp: 18
    attack: d8 d8 d8
    defense: d6 d6 d6
    first_impression: d2 d4 d4
    weapon: halberd
    armor: leather
    tactic: [attack, attack, smash]
    resolve: 2
