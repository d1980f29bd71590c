# PPO as in the paper: every episode from the true start, on the observation as it is.
restarts: 0
thermometer: 0
