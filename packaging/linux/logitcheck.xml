<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-logitcheck">
    <comment>Logitcheck project</comment>
    <icon name="logitcheck"/>
    <glob pattern="*.logitcheck"/>
  </mime-type>
</mime-info>
