# Sword and shield against a halberd that falls hardest on every third blow.
game: duel
hero:
  build: soldier
  ranks: {sword and shield: 5}
  abilities: [block, shield bash, riposte]
foe: headsman
foes:
  headsman:
    hp: 16
    attack: d6 d6 d8
    defense: d6 d6 d6
    weapon: halberd
    armor: leather
    tactic: [attack, attack, smash]
    resolve: 2
