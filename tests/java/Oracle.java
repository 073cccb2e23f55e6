import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.ExtensionRegistry;
import com.google.protobuf.FieldMask;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.TextFormat;
import com.google.protobuf.UninitializedMessageException;
import com.google.protobuf.util.Durations;
import com.google.protobuf.util.FieldMaskUtil;
import com.google.protobuf.util.JsonFormat;
import com.google.protobuf.util.Timestamps;
import java.util.Base64;
import java.util.Scanner;
import sample.Classic;

/** Answers each line of tab-separated, base64 arguments with one line in base64. */
public final class Oracle {
  private static final ExtensionRegistry REGISTRY = ExtensionRegistry.newInstance();

  public static void main(String[] unused) throws Exception {
    Classic.registerAllExtensions(REGISTRY);
    for (Scanner in = new Scanner(System.in); in.hasNextLine(); ) {
      String[] cells = in.nextLine().split("\t", -1);
      ByteString[] arguments = new ByteString[cells.length];
      for (int i = 0; i < cells.length; i++) {
        arguments[i] = ByteString.copyFrom(Base64.getDecoder().decode(cells[i]));
      }
      Object answer = answer(arguments);
      ByteString data =
          answer instanceof Message message
              ? message.toByteString()
              : answer instanceof ByteString bytes
                  ? bytes
                  : ByteString.copyFromUtf8(answer.toString());
      System.out.println(Base64.getEncoder().encodeToString(data.toByteArray()));
    }
  }

  private static Object answer(ByteString[] given) throws Exception {
    String verb = given[0].toStringUtf8();
    String first = given[1].toStringUtf8();
    String second = given[2].toStringUtf8();
    switch (verb) {
      case "union":
        return FieldMaskUtil.union(mask(first), mask(second));
      case "subtract":
        return FieldMaskUtil.subtract(mask(first), mask(second));
      case "intersection":
        return FieldMaskUtil.intersection(mask(first), mask(second));
      case "timestamp":
        return Timestamps.toString(
            Timestamps.add(Timestamps.fromMicros(Long.parseLong(first)), Durations.parse(second)));
      case "duration":
        return Durations.toString(
            Durations.add(Durations.fromMicros(Long.parseLong(first)), Durations.parse(second)));
      default:
        break;
    }
    Message.Builder builder = (Message.Builder) Class.forName(first).getMethod("newBuilder").invoke(null);
    if (verb.equals("fromText")) {
      TextFormat.merge(second, REGISTRY, builder);
      return builder.build();
    }
    if (verb.equals("fromJson")) {
      JsonFormat.parser().merge(second, builder);
      return builder.build();
    }
    if (verb.equals("deterministic")) {
      return deterministic(builder.getDefaultInstanceForType(), given[2]);
    }
    Message message = builder.mergeFrom(given[2], REGISTRY).build();
    switch (verb) {
      case "text":
        return message.toString();
      case "json":
        return JsonFormat.printer().print(message);
      case "jsonWithOptions":
        return JsonFormat.printer()
            .includingDefaultValueFields()
            .preservingProtoFieldNames()
            .printingEnumsAsInts()
            .sortingMapKeys()
            .omittingInsignificantWhitespace()
            .print(message);
      case "mergeMasked":
        String flags = given[5].toStringUtf8();
        FieldMaskUtil.merge(
            mask(given[4].toStringUtf8()),
            message.getParserForType().parseFrom(given[3]),
            builder,
            new FieldMaskUtil.MergeOptions()
                .setReplaceMessageFields(flags.contains("m"))
                .setReplaceRepeatedFields(flags.contains("r"))
                .setReplacePrimitiveFields(flags.contains("p")));
        return builder.build();
      default:
        return message;
    }
  }

  /** Returns a plus sign and the bytes, or nothing if Java refuses the input. */
  private static ByteString deterministic(Message type, ByteString input) throws Exception {
    ByteString.Output bytes = ByteString.newOutput();
    CodedOutputStream output = CodedOutputStream.newInstance(bytes);
    output.useDeterministicSerialization();
    output.writeRawByte('+');
    try {
      type.getParserForType().parseFrom(input, REGISTRY).writeTo(output);
    } catch (InvalidProtocolBufferException | UninitializedMessageException refusal) {
      return ByteString.EMPTY;
    }
    output.flush();
    return bytes.toByteString();
  }

  private static FieldMask mask(String paths) {
    return FieldMaskUtil.fromString(paths);
  }
}
