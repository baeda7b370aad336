import { mount } from '../../ui/common/mount.tsx';
import { SettingsPage } from '../../ui/settings/SettingsPage.tsx';

mount(<SettingsPage />);
