"""The commands: qraq, qraq-train and qraq-evaluate."""
