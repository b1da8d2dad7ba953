"""From a Keras model to a full-integer TFLite file."""

import warnings
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import tensorflow as tf
from tensorflow.python.framework.convert_to_constants import convert_variables_to_constants_v2

from ishara.core.net import Net
from ishara.core.observation import Floats


def _for_one_sample(model: Any) -> Any:
    shape = tf.TensorSpec((1, *model.input_shape[1:]), tf.float32)
    function = tf.function(lambda values: model(values, training=False), autograph=False)
    return convert_variables_to_constants_v2(function.get_concrete_function(shape))


def _convert(converter: Any) -> bytes:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # it asks for input statistics that the samples already give
        return converter.convert()


def export_int8(model: Any, representative: Floats) -> bytes:
    """int8 in and out, built-in ops only. `representative` is a batch of inputs that sets the ranges."""
    converter = tf.lite.TFLiteConverter.from_concrete_functions([_for_one_sample(model)])
    converter.optimizations = [tf.lite.Optimize.DEFAULT]
    converter.representative_dataset = lambda: ([row[None].astype(np.float32)] for row in representative)
    converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
    converter.inference_input_type = converter.inference_output_type = tf.int8
    return _convert(converter)


def float_net(model: Any) -> Callable[[Floats], list[Floats]]:
    """The unquantized model, called as `ishara.core.net.Net` is. It costs nothing until its first call."""

    @cache
    def net() -> Net:
        return Net(_convert(tf.lite.TFLiteConverter.from_concrete_functions([_for_one_sample(model)])))

    return lambda values: net()(values)
