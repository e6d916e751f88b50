package dev.ringfort.server.protocol.message;

import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.CqlException.Shortfall;
import dev.ringfort.server.protocol.frame.BodyWriter;
import dev.ringfort.server.protocol.frame.ErrorCode;
import dev.ringfort.server.protocol.frame.Version;
import java.net.InetAddress;
import java.util.List;

/** Encodes the body of an ERROR. */
public final class Errors {
    /** The failure code that claims no particular cause; the message has the causes. */
    private static final int UNKNOWN_REASON = 0;

    private static final int UNCOUNTED_CONTENTIONS = 0;

    private Errors() {}

    public static ErrorCode codeOf(CqlException error) {
        return switch (error) {
            case CqlException.Syntax _ -> ErrorCode.SYNTAX_ERROR;
            case CqlException.Invalid _ -> ErrorCode.INVALID;
            case CqlException.Config _ -> ErrorCode.CONFIGURATION_ERROR;
            case CqlException.Unauthorized _ -> ErrorCode.UNAUTHORIZED;
            case CqlException.Overloaded _ -> ErrorCode.OVERLOADED;
            case CqlException.Protocol _ -> ErrorCode.PROTOCOL_ERROR;
            case CqlException.AlreadyExists _ -> ErrorCode.ALREADY_EXISTS;
            case CqlException.FunctionFailure _ -> ErrorCode.FUNCTION_FAILURE;
            case CqlException.Unprepared _ -> ErrorCode.UNPREPARED;
            case CqlException.Unavailable _ -> ErrorCode.UNAVAILABLE;
            case CqlException.WriteTimeout _ -> ErrorCode.WRITE_TIMEOUT;
            case CqlException.ReadTimeout _ -> ErrorCode.READ_TIMEOUT;
            case CqlException.WriteFailure _ -> ErrorCode.WRITE_FAILURE;
            case CqlException.ReadFailure _ -> ErrorCode.READ_FAILURE;
        };
    }

    /** An error whose code has no fields of its own. */
    public static void encode(ErrorCode code, String message, BodyWriter out) {
        out.i32(code.code()).string(message);
    }

    public static void encode(CqlException error, Version version, BodyWriter out) {
        encode(codeOf(error), error.getMessage(), out);
        switch (error) {
            case CqlException.Syntax _,
                    CqlException.Invalid _,
                    CqlException.Config _,
                    CqlException.Unauthorized _,
                    CqlException.Overloaded _,
                    CqlException.Protocol _ -> {}
            case CqlException.AlreadyExists exists ->
                out.string(exists.keyspace()).string(exists.table());
            case CqlException.FunctionFailure failure -> {
                out.string("system")
                        .string(failure.function())
                        .u16(failure.parameters().size());
                failure.parameters().forEach(out::string);
            }
            case CqlException.Unprepared unprepared -> out.shortBytes(unprepared.id());
            case CqlException.Unavailable unavailable -> {
                Shortfall shortfall = unavailable.shortfall();
                out.u16(shortfall.consistency().code())
                        .i32(shortfall.required())
                        .i32(shortfall.obtained());
            }
            case CqlException.WriteTimeout timeout -> {
                answers(timeout.shortfall(), out).string(timeout.writeType().name());
                if (version != Version.V4 && timeout.writeType() == CqlException.WriteType.CAS) {
                    out.u16(UNCOUNTED_CONTENTIONS);
                }
            }
            case CqlException.ReadTimeout timeout ->
                answers(timeout.shortfall(), out).u8(timeout.dataPresent() ? 1 : 0);
            case CqlException.WriteFailure failure ->
                failures(failure.failed(), version, answers(failure.shortfall(), out))
                        .string(failure.writeType().name());
            case CqlException.ReadFailure failure ->
                failures(failure.failed(), version, answers(failure.shortfall(), out))
                        .u8(failure.dataPresent() ? 1 : 0);
        }
    }

    private static BodyWriter answers(Shortfall shortfall, BodyWriter out) {
        return out.u16(shortfall.consistency().code()).i32(shortfall.obtained()).i32(shortfall.required());
    }

    private static BodyWriter failures(List<InetAddress> failed, Version version, BodyWriter out) {
        out.i32(failed.size());
        if (version != Version.V4) {
            failed.forEach(replica -> out.address(replica).u16(UNKNOWN_REASON));
        }
        return out;
    }
}
