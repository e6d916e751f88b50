package dev.ringfort.cluster.sim.run;

import dev.ringfort.cluster.sim.world.Trace;
import org.slf4j.ILoggerFactory;
import org.slf4j.IMarkerFactory;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.BasicMarkerFactory;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;
import org.slf4j.helpers.NOPMDCAdapter;
import org.slf4j.spi.MDCAdapter;
import org.slf4j.spi.SLF4JServiceProvider;

/** Puts what the nodes log into the trace of the thread's run, if the property {@code slf4j.provider} names this class. */
public final class NodeLogs implements SLF4JServiceProvider {
    private static final ThreadLocal<Trace> TRACE = new ThreadLocal<>();

    static void sendTo(Trace trace) {
        TRACE.set(trace);
    }

    @Override
    public ILoggerFactory getLoggerFactory() {
        return name -> new Tracer(name.startsWith("dev.ringfort"));
    }

    @Override
    public IMarkerFactory getMarkerFactory() {
        return new BasicMarkerFactory();
    }

    @Override
    public MDCAdapter getMDCAdapter() {
        return new NOPMDCAdapter();
    }

    @Override
    public String getRequestedApiVersion() {
        return "2.0";
    }

    @Override
    public void initialize() {}

    private static final class Tracer extends LegacyAbstractLogger {
        private final boolean ours;

        Tracer(boolean ours) {
            this.ours = ours;
        }

        @Override
        public boolean isTraceEnabled() {
            return false;
        }

        @Override
        public boolean isDebugEnabled() {
            return ours && isErrorEnabled();
        }

        @Override
        public boolean isInfoEnabled() {
            return isDebugEnabled();
        }

        @Override
        public boolean isWarnEnabled() {
            return isDebugEnabled();
        }

        @Override
        public boolean isErrorEnabled() {
            return TRACE.get() != null && TRACE.get().isOn();
        }

        @Override
        protected String getFullyQualifiedCallerName() {
            return null;
        }

        @Override
        protected void handleNormalizedLoggingCall(
                Level level, Marker marker, String pattern, Object[] arguments, Throwable thrown) {
            TRACE.get()
                    .add(level + " " + MessageFormatter.basicArrayFormat(pattern, arguments)
                            + (thrown == null ? "" : ": " + thrown));
        }
    }
}
