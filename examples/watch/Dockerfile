# From the root of the checkout: docker build -t akash-sim -f examples/watch/Dockerfile .
FROM python:3.13-alpine
RUN apk add --no-cache kubectl
COPY pyproject.toml README.md /source/
COPY akash_sim /source/akash_sim
RUN pip install --no-cache-dir /source
USER 65534
ENTRYPOINT ["akash-sim"]
