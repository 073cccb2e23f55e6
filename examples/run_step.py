"""Serves RunStep on loopback for a graph that doubles its input, and calls it."""

from concurrent.futures import ThreadPoolExecutor

import grpc

from generated.tensorflow.core.framework.tensor_fpb import TensorProto
from generated.tensorflow.core.framework.types_fpb import DataType
from generated.tensorflow.core.protobuf.error_codes_fpb import Code
from generated.tensorflow.core.protobuf.master_fpb import (
    RunStepRequest,
    RunStepResponse,
)
from generated.tensorflow.core.protobuf.master_service_fpb_grpc import (
    MasterServiceGrpc,
    MasterServiceImplBase,
)
from generated.tensorflow.core.protobuf.named_tensor_fpb import NamedTensorProto


class Doubler(MasterServiceImplBase):
    def runStep(
        self, request: RunStepRequest, context: grpc.ServicerContext
    ) -> RunStepResponse:
        fed = {each.name: each.tensor for each in request.feed}
        if "x" not in fed:
            return RunStepResponse(
                status_code=Code.INVALID_ARGUMENT, status_error_message="feed x"
            )
        doubled = [2 * number for number in fed["x"].float_val]
        result = fed["x"].toBuilder().clearFloatVal().addAllFloatVal(doubled)
        return RunStepResponse(tensor=[NamedTensorProto(name="y", tensor=result)])


def main() -> None:
    server = grpc.server(ThreadPoolExecutor(), handlers=[Doubler().bindService()])
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    with grpc.insecure_channel(f"127.0.0.1:{port}") as channel:
        x = TensorProto(dtype=DataType.DT_FLOAT, float_val=[1.5, 2.0])
        request = RunStepRequest(
            feed=[NamedTensorProto(name="x", tensor=x)], fetch=["y"]
        )
        response = MasterServiceGrpc.newBlockingStub(channel).runStep(
            request, timeout=30
        )
    server.stop(grace=None).wait()
    print(response.getTensor(0).name, "=", response.getTensor(0).tensor.float_val)


if __name__ == "__main__":
    main()
