FROM python:3.12-slim

RUN apt-get update && apt-get install -y --no-install-recommends libgomp1 fonts-liberation fonts-noto-core \
    && rm -rf /var/lib/apt/lists/*
COPY . /tmp/fairshot
RUN pip install --no-cache-dir /tmp/fairshot && rm -rf /tmp/fairshot \
    && useradd --create-home fairshot && install -d -m 700 -o fairshot /workspace

USER fairshot
ENV FAIRSHOT_HOME=/workspace
VOLUME /workspace
EXPOSE 8501
ENTRYPOINT ["fairshot", "--host", "0.0.0.0", "--port", "8501", "--no-browser"]
