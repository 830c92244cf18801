FROM python:3.11-slim

# Java runs OPSIN, which turns names into structures. RDKit draws with the X11 libraries.
RUN apt-get update \
    && apt-get install -y --no-install-recommends default-jre-headless libexpat1 libxext6 libxrender1 \
    && rm -rf /var/lib/apt/lists/*

COPY . /source
RUN pip install --no-cache-dir --constraint /source/constraints.txt /source

RUN useradd --create-home polyscreen
USER polyscreen
WORKDIR /home/polyscreen
ENTRYPOINT ["polyscreen"]
