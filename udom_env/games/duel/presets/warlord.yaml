# A master of sword and shield against an armored foe, where every action has its moment.
game: duel
hero:
  build: soldier
  ranks: {sword and shield: 5, social: 3, chase: 4}
  abilities: [block, shield bash, riposte]
foe: warlord
