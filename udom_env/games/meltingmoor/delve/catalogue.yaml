# What any Delve file may name. All of it is house rules: the preview lists none.
mutations:
  chameleon skin: {slip: true}
  bat wings: {bypass: true}
  mole claws: {tunnel: 1}
  carapace: {blunt: 3}
  scorpion tail: {wound: 2}
  gorgon eye: {weaken: 1}
  second heart: {restore: 3}
  feelers: {reveal: true}
  boneless: {slip: true, bypass: true, cost: 1}
  furnace gut: {wound: 4, cost: 2}
items:
  smoke pot: {slip: true}
  climbing iron: {bypass: true, charges: 2}
  door chalk: {tunnel: 2}
  saint's buckler: {blunt: 2, charges: 2}
  ember wand: {wound: 1, charges: 3}
  lulling bell: {weaken: 2}
  thaw brandy: {restore: 2, charges: 2}
  seer's lens: {reveal: true, charges: 2}
traits:
  negative:
    rash: {focus: -1}
    timid: {force: -1}
    stubborn: {flow: -1}
    vain: {}
  positive:
    bold: {force: 1}
    patient: {focus: 1}
    nimble: {flow: 1}
    worldly: {force: -1, focus: 1, flow: 1}
  clashes:
    - [rash, patient]
    - [timid, bold]
    - [stubborn, stubborn]
    - [vain, vain]
    - [vain, worldly]
