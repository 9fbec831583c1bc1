"""The names of the ops with which a graph describes a replicated TPU computation."""

METADATA = "tf.TPUReplicateMetadata"
"""Holds a cluster's settings, such as its numbers of replicas and of cores in each."""

COMPILATION_RESULT, COMPILATION_STATUS = "tf.TPUCompilationResult", "_tpu_compilation_status"
"""The op that tells whether a cluster compiled, and the attribute with which it names the cluster."""

REPLICATED_INPUT, REPLICATED_OUTPUT = "tf.TPUReplicatedInput", "tf.TPUReplicatedOutput"
"""One value inside the cluster is one value for each replica outside it."""

PARTITIONED_INPUT, PARTITIONED_OUTPUT = "tf.TPUPartitionedInputV2", "tf.TPUPartitionedOutputV2"
"""One value inside the cluster is one part for each core outside it."""

OLD_PARTITIONED_INPUT, OLD_PARTITIONED_OUTPUT = "tf.TPUPartitionedInput", "tf.TPUPartitionedOutput"
"""These split along one dimension only."""

RECEIVE_ACTIVATIONS, SEND_GRADIENTS = "tf.RecvTPUEmbeddingActivations", "tf.SendTPUEmbeddingGradients"
"""The two ends of an embedding layer, whose tables are on other cores of the TPU."""

COMPILE = "tf._TPUCompileMlir"
"""Compiles the module that it carries as text. It gives a status, and the key of a program for each core."""

EXECUTE, EXECUTE_AND_UPDATE = "tf.TPUExecute", "tf.TPUExecuteAndUpdateVariables"
"""These run the program whose key is their last operand. The second takes variables, and updates them in place."""

COPY_WITH_DYNAMIC_SHAPE = "tf.TPUCopyWithDynamicShape"
"""Sends only the part of a padded tensor that is in use to a TPU."""
