# A kusarigama and chain against a foe who cannot be beaten blow for blow.
game: duel
hero:
  build: scout
  ranks: {kusarigama and chain: 5}
  abilities: [entangle, disarm, choke]
foe: champion
foes:
  champion:
    hp: 14
    attack: d8 d10 d10
    defense: d6 d8 d8
    first_impression: d4 d4 d6
    athletics: d4 d4 d6
    toughness: d10 d10 d12
    weapon: halberd
    armor: leather
    tactic: [attack, smash]
    resolve: 2
