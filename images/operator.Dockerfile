# From the repository's root, after `mvn package`:
#   docker build -f images/operator.Dockerfile -t ringfort/operator:0.1.0 .
ARG BASE=eclipse-temurin:25-jre
FROM ${BASE}
COPY operator/target/ringfort-operator /opt/ringfort
USER 65532:65532
EXPOSE 8080
ENTRYPOINT ["/opt/ringfort/bin/ringfort-operator"]
