"""What chemists, and the common data sets, call the properties."""

import re
import unicodedata


def fold(text: str) -> str:
    """Letters and digits alone, so that `T_g`, `Tg` and `CO₂`, `co2` compare equal."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold())


# Names that fit several properties ("band gap", "dielectric constant", "n") are left out.
_NAMES = {
    "tg": "glass transition, glass temperature, glass transition temp, t glass",
    "tm": "melting point, melting temp, t melt, mp",
    "td": "td5, td5%, thermal decomposition temperature, degradation temperature, "
    "thermal degradation temperature, decomposition temp",
    "crystallization_temperature": "crystallisation temperature",
    "heat_capacity": "cp, specific heat, specific heat capacity",
    "atomization_energy": "eat, atomisation energy, atomization enthalpy",
    "limiting_oxygen_index": "loi, oxygen index",
    "crystallinity_dft": "crystallization tendency",
    "crystallinity_exp": "degree of crystallinity",
    "density": "rho, ρ",
    "water_contact_angle": "wca, contact angle",
    "band_gap_chain": "egc, chain band gap",
    "band_gap_bulk": "egb, bulk band gap, band gap crystal",
    "band_gap_exp": "optical band gap",
    "electron_affinity": "eea",
    "ionization_energy": "ei, eie, ionisation energy, ionization potential",
    "electron_injection_barrier": "eib, charge injection barrier",
    "cohesive_energy_density": "ced",
    "refractive_index_dft": "nc",
    "refractive_index_exp": "ri, nd, index of refraction",
    "youngs_modulus": "young modulus, tensile modulus, elastic modulus, modulus of elasticity",
    "yield_strength": "yield stress, tensile strength at yield, tensile stress at yield",
    "tensile_strength": "uts, ultimate tensile strength, tensile strength at break, "
    "tensile stress at break",
    "elongation_at_break": "elongation, strain at break",
    "permeability_o2": "p o2, oxygen permeability",
    "permeability_co2": "p co2, carbon dioxide permeability",
    "permeability_n2": "p n2, nitrogen permeability",
    "permeability_h2": "p h2, hydrogen permeability",
    "permeability_he": "p he, helium permeability",
    "permeability_ch4": "p ch4, methane permeability",
}
LOG_FREQUENCIES = {
    "0": "1 Hz", "1": "10 Hz", "1_78": "60 Hz", "2": "100 Hz", "3": "1 kHz", "4": "10 kHz",
    "5": "100 kHz", "6": "1 MHz", "7": "10 MHz", "8": "100 MHz", "9": "1 GHz", "10": "10 GHz",
    "15": "1 PHz",
}  # fmt: skip
_NAMES |= {
    f"dielectric_constant_{power}": f"dielectric constant {hertz}, dk {hertz}, dk at {hertz}"
    for power, hertz in LOG_FREQUENCIES.items()
}
ALIASES = {fold(name): key for key, names in _NAMES.items() for name in names.split(", ")}
