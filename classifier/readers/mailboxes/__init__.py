"""The formats that hold many mails."""
