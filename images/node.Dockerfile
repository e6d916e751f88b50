# From the repository's root, after `mvn package`:
#   docker build -f images/node.Dockerfile -t ringfort/node:0.1.0 .
ARG BASE=eclipse-temurin:25-jre
FROM ${BASE}
RUN install -d -o 65532 -g 65532 /var/lib/ringfort
COPY node/server/target/ringfort /opt/ringfort
ENV PATH=/opt/ringfort/bin:$PATH \
    RINGFORT_DATA=/var/lib/ringfort/data
USER 65532:65532
VOLUME /var/lib/ringfort
EXPOSE 9042 7000 7080 9180
ENTRYPOINT ["/opt/ringfort/bin/ringfort"]
CMD ["node"]
