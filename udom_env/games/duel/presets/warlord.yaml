# A spear against a warlord in mail, where every action has its moment.
game: duel
hero:
  build: warden
  ranks: {pole-arm: 5, social: 4}
  abilities: [keep at reach, trip, brace]
  armor: mail
foe: warlord
