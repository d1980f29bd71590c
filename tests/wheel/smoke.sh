#!/usr/bin/env bash
# Installs the wheel in a new folder, with each dependency at its lower bound, and uses each once.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

"${PYTHON:-python3}" -m venv venv
. venv/bin/activate
sed -En '/^dependencies/,/^]/s/^ *"([^>]+)>=([0-9.]+).*/\1==\2/p' "$checkout/pyproject.toml" > lowest.txt
pip wheel --quiet --no-deps "$checkout"
pip install --quiet --constraint lowest.txt ./*.whl "$checkout/examples/pig"

export UDOM_CACHE_DIR=$work/cache
udom new delve mine.yaml
udom check mine.yaml
udom schema delve > schema.json
udom map mine.yaml --out map.png
udom watch icehouse --agent cautious --steps 3 --out game.gif
udom train icehouse --steps 20000 --out run
udom train icehouse --steps 20000 --algo sb3-maskable-ppo --out sb3
udom evaluate --agent run sb3/model.zip pretrained optimal --episodes 200
udom sweep one-fight --vary party.morale=4,5 --jobs 2
udom probe one-fight --episodes 100
udom solve pig | grep -- -12.545
udom train pig --steps 20000 --out pig
echo roll | udom play pig
udom probe pig --set goal=30 --episodes 100
SDL_VIDEODRIVER=dummy python -c '
import gymnasium as gym
gym.make("udom_env:udom/Fight-v0", render_mode="human").reset(seed=0)'
