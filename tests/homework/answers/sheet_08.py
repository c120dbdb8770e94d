"""Further answers to sheet 8: right ones written another way, and ones that only borrow."""

import numpy as np

from pattern_lib import class_distances, misclassification, rival_shares, sigmoid_loss


def shares(D, k, eta):
    rivals = np.delete(D, k)
    return [0 if i == k else 1 / np.exp(eta * (D[i] - rivals)).sum() for i in range(len(D))]


def by_nudging(loss, table):
    nudges = 1e-5 * np.eye(table.size).reshape(-1, *table.shape)
    return np.reshape([(loss(table + h) - loss(table - h)) / 2e-5 for h in nudges], table.shape)


def ratio_step(x, k, prototypes, labels, xi, epsilon):
    def loss(m):
        g = 1 / class_distances(x, m, labels)
        return sigmoid_loss(misclassification(g, k, np.inf, "ratio"), xi)

    return prototypes - epsilon * by_nudging(loss, prototypes)


def metric_gradient(x, right, wrong, omega, xi):
    def loss(matrix):
        return sigmoid_loss(sum((matrix @ (x - right)) ** 2 - (matrix @ (x - wrong)) ** 2), xi)

    return by_nudging(loss, omega)


DIFFERENT = {"8.2": shares, "8.3": ratio_step, "8.5": metric_gradient}

BORROWED = {"8.2": lambda D, k, eta: rival_shares(-D, k, eta, "difference")}
