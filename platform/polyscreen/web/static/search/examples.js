// Three design questions, each a search.

import { h } from "../common/dom.js";
import { url } from "../common/navigation.js";
import { isModelled } from "../common/quantities.js";

const SELECTIVITY = "permeability_co2 / permeability_ch4";

const EXAMPLES = [
  {
    title: "High-temperature dielectrics",
    text: "High Tg, a wide band gap and no fluorine, ranked by the chance of meeting both bounds",
    href: () => url("/", { bounds: ["tg > 150 C", "band_gap_bulk > 4"], without: "F" }),
  },
  {
    title: "CO₂/CH₄ membranes",
    text: "The best trade-offs between permeability and selectivity",
    href: () => url("/scatter", { x: "permeability_co2", y: SELECTIVITY }),
    needs: ["permeability_co2", "permeability_ch4"],
  },
  {
    title: "A replacement for PET",
    text: "Close to it in properties, with a backbone ester and no benzene ring, and easy to make",
    href: () =>
      url("/", {
        near: "PET",
        near_by: ["tg", "density_md"].filter(isModelled),
        backbone_contains: "ester",
        lacks: "benzene",
        max_sa_score: 4,
      }),
  },
];

export function examples() {
  const example = ({ title, text, href, needs = [] }) => {
    const caveat = !needs.every(isModelled) && h("em", {}, "Needs a model trained on gas data");
    return h("a.example", { href: href() }, h("strong", {}, title), text, caveat);
  };
  return h("nav.examples", { "aria-label": "Examples" }, EXAMPLES.map(example));
}
