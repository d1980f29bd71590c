"""The probe, which finds where rules break, and the parts with which to add a detector."""

from udom_agents.evaluation.figures import Figure
from udom_agents.lab.play import Effort
from udom_agents.lab.probe.check import Check
from udom_agents.lab.probe.context import ProbeContext
from udom_agents.lab.probe.detector import Detector
from udom_agents.lab.probe.probing import Probe, probe
from udom_env.core.design import Limit

__all__ = ["Check", "Detector", "Effort", "Figure", "Limit", "Probe", "ProbeContext", "probe"]
