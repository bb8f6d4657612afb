// Fits the network by Adam, on cross-entropy. The same examples always give the same network.

import { sumOf } from '@freshet/base/collections';
import { activationOf, chanceOf, type Network, type Unit } from '@freshet/content/articles/network.ts';
import { Random, times } from '../content/random.ts';

export interface Example {
  signs: number[];
  /** From 0 to 1. */
  label: number;
  weight: number;
}

/** Chosen by cross-validation. Labels disagree from page to page, so the fit is held back by much dropout and decay. */
export const SETTINGS = { units: 16, steps: 1500, batch: 128, rate: 0.01, dropout: 0.35, decay: 0.006, seed: 'lines' };
/** Added to each sign's variance, so that a rare sign is not blown up. */
const VARIANCE_FLOOR = 0.05;
const FIRST_WEIGHT = 0.15;

/** About `count` examples in random order, each repeated in proportion to its weight. */
function draw(examples: Example[], count: number, random: Random): Example[] {
  const stride = sumOf(examples, ({ weight }) => weight) / count;
  const drawn: { example: Example; order: number }[] = [];
  let reached = 0;
  for (const example of examples) {
    reached += example.weight;
    while (drawn.length * stride < reached) drawn.push({ example, order: random.next() });
  }
  return drawn.sort((a, b) => a.order - b.order).map(({ example }) => example);
}

function scalesOf(examples: Example[], signCount: number) {
  const total = sumOf(examples, ({ weight }) => weight);
  return times(signCount, (index) => {
    const meanOf = (power: number) =>
      sumOf(examples, ({ signs, weight }) => weight * (signs[index] ?? 0) ** power) / total;
    const mean = meanOf(1);
    return { mean, deviation: Math.sqrt(meanOf(2) - mean ** 2 + VARIANCE_FLOOR) };
  });
}

/** Gives a function that turns each gradient of one parameter into the step to take. */
function adam(): (gradient: number) => number {
  let [mean, square, count] = [0, 0, 0];
  return (gradient) => {
    mean += 0.1 * (gradient - mean);
    square += 0.01 * (gradient ** 2 - square);
    return mean / (Math.sqrt(square / (1 - 0.99 ** ++count)) + 1e-8);
  };
}

/** Gives a function that moves a unit against the errors of a batch. */
function learner(unit: Unit, decay: number) {
  const [biasStep, outputStep, weightSteps] = [adam(), adam(), unit.weights.map(adam)];
  return (batch: { signs: number[]; error: number }[], rate: number) => {
    const gradients = unit.weights.map((weight) => decay * weight);
    let [biasGradient, outputGradient] = [0, decay * unit.output];
    for (const { signs, error } of batch) {
      const activation = activationOf(unit, signs);
      if (activation === 0) continue;
      outputGradient += error * activation;
      biasGradient += error * unit.output;
      for (let at = 0; at < signs.length; at++)
        gradients[at] = (gradients[at] ?? 0) + error * unit.output * (signs[at] ?? 0);
    }
    unit.bias -= rate * biasStep(biasGradient);
    unit.output -= rate * outputStep(outputGradient);
    unit.weights = weightSteps.map((step, at) => (unit.weights[at] ?? 0) - rate * step(gradients[at] ?? 0));
  };
}

export function train(examples: Example[], signNames: string[], settings: typeof SETTINGS): Network {
  const { steps, dropout } = settings;
  const random = new Random(settings.seed);
  const firstWeight = () => (2 * random.next() - 1) * FIRST_WEIGHT;
  const units = times(settings.units, () => ({ bias: 0, weights: signNames.map(firstWeight), output: firstWeight() }));
  const network = { signNames, bias: 0, units };
  const scales = scalesOf(examples, signNames.length);
  const drawn = draw(examples, steps * settings.batch, random);
  const [biasStep, learners] = [adam(), units.map((unit) => learner(unit, settings.decay))];

  for (let step = 0; step < steps; step++) {
    const batch = drawn.slice(step * settings.batch, (step + 1) * settings.batch).map((example) => {
      const signs = scales.map(({ mean, deviation }, at) =>
        random.chance(dropout) ? 0 : ((example.signs[at] ?? 0) - mean) / deviation / (1 - dropout),
      );
      return { signs, error: (chanceOf(network, signs) - example.label) / settings.batch };
    });
    const rate = settings.rate * (1 - step / steps);
    network.bias -= rate * biasStep(sumOf(batch, ({ error }) => error));
    for (const learn of learners) learn(batch, rate);
  }

  // The scales go into the weights, so that the network reads signs as they are.
  for (const unit of units) {
    unit.weights = scales.map(({ deviation }, at) => (unit.weights[at] ?? 0) / deviation);
    unit.bias -= scales.reduce((sum, { mean }, at) => sum + mean * (unit.weights[at] ?? 0), 0);
  }
  return network;
}
