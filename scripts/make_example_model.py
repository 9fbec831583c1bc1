"""Write examples/tiny_cnn, a SavedModel with a convolution, a batch norm and a dense layer. It needs TensorFlow."""

import shutil
from pathlib import Path

import numpy as np
import tensorflow as tf

FOLDER = Path(__file__).resolve().parent.parent / "examples/tiny_cnn"


class TinyCnn(tf.Module):
    def __init__(self):
        super().__init__()
        random = np.random.default_rng(0)

        def weights(name, shape, low=-0.5, high=0.5):
            return tf.Variable(random.uniform(low, high, shape).astype(np.float32), name=name)

        self.kernel = weights("conv/kernel", (3, 3, 1, 4))
        self.mean = weights("norm/mean", 4)
        self.variance = weights("norm/variance", 4, 0.5, 2)
        self.offset = weights("norm/offset", 4)
        self.scale = weights("norm/scale", 4, 0.5, 2)
        self.matrix = weights("dense/kernel", (4, 3))

    @tf.function(input_signature=[tf.TensorSpec([None, 8, 8, 1], name="pixels")], autograph=False)
    def classify(self, pixels):
        with tf.name_scope("conv"):
            x = tf.nn.conv2d(pixels, self.kernel, 1, "SAME")
        with tf.name_scope("norm"):
            x = tf.nn.batch_normalization(x, self.mean, self.variance, self.offset, self.scale, 1e-3)
        with tf.name_scope("pool"):
            x = tf.reduce_mean(tf.nn.relu(x), [1, 2])
        with tf.name_scope("dense"):
            return {"scores": tf.nn.softmax(x @ self.matrix)}


if __name__ == "__main__":
    shutil.rmtree(FOLDER, ignore_errors=True)
    model = TinyCnn()
    tf.saved_model.save(model, str(FOLDER), signatures=model.classify)
    (FOLDER / "assets").rmdir()
    (FOLDER / "fingerprint.pb").unlink()
