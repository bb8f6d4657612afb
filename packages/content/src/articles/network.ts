// The model that judges a line: a neural network with one hidden layer.

/** A weight for each sign, and what the unit's output adds to the log-odds. */
export interface Unit {
  bias: number;
  weights: number[];
  output: number;
}

export interface Network {
  signNames: string[];
  bias: number;
  units: Unit[];
}

export function activationOf({ bias, weights }: Unit, signs: number[]): number {
  let sum = bias;
  for (let index = 0; index < signs.length; index++) sum += (weights[index] ?? 0) * (signs[index] ?? 0);
  return Math.max(sum, 0);
}

/** The chance that a line with these signs is content. */
export function chanceOf({ bias, units }: Network, signs: number[]): number {
  const logOdds = units.reduce((sum, unit) => sum + unit.output * activationOf(unit, signs), bias);
  return 1 / (1 + Math.exp(-logOdds));
}
